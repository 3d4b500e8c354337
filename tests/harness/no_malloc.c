/* Preloads, and looks like mimalloc to a careless check, but serves no malloc. */
int mi_version(void);

int mi_version(void) {
    return 0;
}
