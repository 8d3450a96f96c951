//! Holds a value against a compiled schema, with a stack of frames in place of recursion.

mod apply;
mod assert;
mod frame;
mod state;
mod trial;
mod union;

use super::limit::{Bounded, Overrun};
use super::node::Graph;
use super::walk::Subject;
use crate::js::Payload;
use frame::SchemaFrame;
use state::Check;

/// Lets each level of a message that nests 512 deep pass through 16 subschemas.
const MAX_FRAMES: usize = 8192;

pub fn find_issues(graph: &Graph, value: &Payload) -> Bounded<Payload> {
    let mut check = Check::new(graph, value);
    let outermost = SchemaFrame::new(&graph.entry, Subject::at(&check.stack, 0, 2));
    let mut frame = outermost;
    loop {
        if let Some(child) = frame.advance(&mut check)? {
            if check.depth + 1 >= check.frames.len() {
                if check.frames.len() >= MAX_FRAMES {
                    return Err(Overrun::Depth);
                }
                check.frames.resize(check.frames.len() + 16, outermost);
            }
            if let Some([outer, inner, ..]) = check.frames.get_mut(check.depth..) {
                (*outer, *inner) = (frame, child);
            }
            check.depth += 1;
            frame = child;
        } else if let Some(outer) = check.frames.get(check.depth.wrapping_sub(1)) {
            let child = frame;
            check.depth -= 1;
            frame = *outer;
            frame.resume(&mut check, child)?;
        } else {
            return Ok(check.issues);
        }
    }
}
