#ifndef LQ_JOB_ACTION_FILE_H
#define LQ_JOB_ACTION_FILE_H

#include "gauge/action.h"

/* The text of gauge/action_text.h, from a file as people save it. */
LQ_CHECKED lq_error lq_read_action_file(const char *path, lq_shapes *shapes);

#endif
