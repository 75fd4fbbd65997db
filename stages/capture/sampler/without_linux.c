/* Takes the place of sampler.c on a system that has no /proc and /sys to sample. */
#include <stdio.h>

#include "stages/capture/sampler/sampler.h"

int sampler_main(char **arguments) {
    (void)arguments;
    fputs("only a machine that runs Linux can be sampled\n", stderr);
    return 2;
}
