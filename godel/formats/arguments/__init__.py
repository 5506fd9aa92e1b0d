"""What files of any format say of arguments: annotations, schemas and lists of known values."""
