/* Errors. A function that can fail returns an lq_error: NULL, or a status with a one-line cause.
 * Whoever receives one passes it on or frees it. */
#ifndef LQ_CORE_ERROR_H
#define LQ_CORE_ERROR_H

#define LQ_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#define LQ_CHECKED __attribute__((warn_unused_result))
#define LQ_NEVER_NULL __attribute__((returns_nonnull))

/* These are the tools' exit statuses. */
typedef enum { LQ_FAILURE = 1, LQ_USAGE = 2, LQ_UNCONVERGED = 3 } lq_status;

typedef struct lq_failure {
    lq_status status;
    int system_code; /* errno, where the system gave the cause */
    char *message;
} * lq_error;

LQ_CHECKED LQ_NEVER_NULL LQ_PRINTF(2) lq_error lq_fail(lq_status status, const char *format, ...);

/* A failure whose message is the formatted text, a colon and the meaning of errno. */
LQ_CHECKED LQ_NEVER_NULL LQ_PRINTF(1) lq_error lq_fail_errno(const char *format, ...);

/* Puts a place, such as a file's name, before the message. NULL stays NULL. */
LQ_CHECKED LQ_PRINTF(2) lq_error lq_error_at(lq_error error, const char *format, ...);

/* The first of the two that is an error; the other is freed. */
LQ_CHECKED lq_error lq_first_error(lq_error first, lq_error second);

void lq_error_free(lq_error error);

#define LQ_TRY(call)                                                                               \
    do {                                                                                           \
        lq_error lq_try_error = (call);                                                            \
        if (lq_try_error)                                                                          \
            return lq_try_error;                                                                   \
    } while (0)

#endif
