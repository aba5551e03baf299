// The generator writes a file of this name that has a module for each family.
static FAMILIES: [Compiled; 0] = [];
