//! Arguments and results, in both directions.
