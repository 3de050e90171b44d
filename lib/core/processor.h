#ifndef LQ_CORE_PROCESSOR_H
#define LQ_CORE_PROCESSOR_H

/* The name of an instruction set that this build uses and this processor lacks, or NULL. */
const char *lq_missing_instruction_set(void);

#endif
