// The generator writes a file of this name that includes each family.
