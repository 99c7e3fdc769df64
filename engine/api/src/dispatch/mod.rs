//! The dispatch table: the tools that every frontend offers.
