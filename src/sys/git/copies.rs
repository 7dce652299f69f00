//! Git commands for throwaway copies.
