//! Laws that hold over the whole verb table.
