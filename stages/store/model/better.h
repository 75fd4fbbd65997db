/* The way in which a number improves. */
#pragma once

typedef enum { BETTER_LOWER, BETTER_HIGHER, BETTER_NEITHER } Better;
