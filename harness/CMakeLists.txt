add_subdirectory(analysis)
