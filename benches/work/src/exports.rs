//! What `run.mjs` calls.

use std::rc::Rc;

use crate::Work;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn copy_file(address: *mut u8);
}

/// Fetches a file of `len` bytes from the host, and works on it.
#[unsafe(no_mangle)]
pub extern "C" fn run(work: usize, len: usize) -> usize {
    let mut file = Vec::with_capacity(len);
    // SAFETY: the host writes exactly `len` bytes.
    unsafe {
        copy_file(file.as_mut_ptr());
        file.set_len(len);
    }
    [Work::UnpackHpi, Work::Parse3do, Work::J3dToBuffers, Work::J3dToScene][work]
        .run(&Rc::new(file))
}
