"""The steps that runs are made of: understand, gather, write, cross-examine, conclude."""
