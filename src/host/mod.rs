//! Many servers behind one model.
