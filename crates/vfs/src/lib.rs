//! Internal to Hexcavate.
