//! Links the C++ that the build script compiled. The tests include the declarations themselves.
