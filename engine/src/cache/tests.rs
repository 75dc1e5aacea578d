//! The policy, over files in memory.
