/* Routes each call: straight to the driver, through a tracking hook, or to the recorder. */
#pragma once
#include "interposer/common/routes.h"

/* Called by the wrappers. */
void dispatch_call(struct call *call);
