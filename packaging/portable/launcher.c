/* bin/sppipe of the portable archive. It is linked statically, and has the archive's own loader
 * start the program on the archive's libraries. See base/portable.h. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_CANNOT_START = 127 };

int main(int argc, char **argv) {
    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", folder)) {
        perror("sppipe: cannot find its own folder through /proc/self/exe");
        return EXIT_CANNOT_START;
    }
    *strrchr(folder, '/') = '\0';
    char loader[2 * PATH_MAX];
    char program[2 * PATH_MAX];
    snprintf(loader, sizeof loader, "%s/../lib/loader/sppipe", folder);
    snprintf(program, sizeof program, "%s/../lib/program", folder);

    /* Children do not inherit a flag, as they would LD_LIBRARY_PATH. The loader expands $ORIGIN
     * after it has split the path, so the folder's name may hold a colon. */
    const char *front[] = {loader, "--library-path", "$ORIGIN", "--argv0", argv[0], program};
    const char **arguments = calloc(1, sizeof front + (size_t)argc * sizeof *argv);
    if (arguments) {
        memcpy(arguments, front, sizeof front);
        memcpy(arguments + sizeof front / sizeof *front, argv + 1, (size_t)argc * sizeof *argv);
        execv(loader, (char **)arguments);
    }
    perror(loader);
    fputs("sppipe: bin/sppipe needs the rest of its archive; link to it, do not copy it\n", stderr);
    free(arguments);
    return EXIT_CANNOT_START;
}
