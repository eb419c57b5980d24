/* Loads one file with Geomview's library, and prints what kind of object it holds. */

#include <stdio.h>

void *GeomLoad(const char *path);
const char *GeomName(void *object);

int main(int argc, char **argv) {
    void *object = argc == 2 ? GeomLoad(argv[1]) : NULL;
    return object == NULL || puts(GeomName(object)) < 0;
}
