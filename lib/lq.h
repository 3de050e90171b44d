/* liblq, the library under the tools: cc prog.c $(pkg-config --cflags --libs lq). See lq(3).
 * Each header below states its own contract. */
#ifndef LQ_H
#define LQ_H

#include "core/clash.h"
#include "core/command.h"
#include "core/error.h"
#include "device/device.h"
#include "field/gauge_field.h"
#include "gauge/fix.h"
#include "gauge/flow.h"
#include "gauge/ghost.h"
#include "gauge/gluon.h"
#include "gauge/hmc.h"
#include "gauge/loops.h"
#include "gauge/smear.h"
#include "gauge/traces.h"
#include "gauge/update.h"
#include "io/reader.h"
#include "io/table.h"
#include "io/writer.h"
#include "linalg/svd.h"
#include "stats/gamma.h"

#endif
