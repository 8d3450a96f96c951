//! The allocator. Talc has a quarter of the default one's code.

use std::alloc::{GlobalAlloc, Layout};
use talc::wasm::{WasmDynamicTalc, new_wasm_dynamic_allocator};

#[global_allocator]
static HEAP: PanicWhenFull = PanicWhenFull(new_wasm_dynamic_allocator());

/// Rust aborts on a failed allocation without calling the panic hook, which would leave every call hanging.
struct PanicWhenFull(WasmDynamicTalc);

// SAFETY: each call goes on to Talc as it is, and a panic does not unwind on this target.
unsafe impl GlobalAlloc for PanicWhenFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = unsafe { self.0.alloc(layout) };
        assert!(!block.is_null(), "out of memory");
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { self.0.dealloc(block, layout) }
    }
}
