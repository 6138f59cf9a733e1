#pragma once
#include "interposer/common/loader.h"
#include "interposer/entry/redirect.h"
