/* APE, stout and HYP smearing, as lq-smear(1) defines them. */
#ifndef LQ_GAUGE_SMEAR_H
#define LQ_GAUGE_SMEAR_H

#include "field/su3_field.h"

typedef enum { LQ_APE, LQ_STOUT, LQ_HYP } lq_smearing_kind;

typedef struct {
    lq_smearing_kind kind;
    double weights[3]; /* alpha or rho; for HYP one for each level, the outermost first */
    bool spatial;      /* then HYP has two levels */
    uint64_t steps;
} lq_smearing;

/* For APE and stout: the weight above which a step makes the shortest waves grow. */
double lq_strongest_smoothing(const lq_smearing *smearing);

/* The field's data may move. */
LQ_CHECKED lq_error lq_smear(lq_su3_field *links, const lq_smearing *smearing);

#endif
