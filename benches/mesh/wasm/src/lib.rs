//! Reads a MESH from the host a stretch at a time, as the page's loader does.

use hexcavate_core::oogl::{Document, Expected, Geometry};
use hexcavate_core::{Result, Source};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn read(offset: usize, buffer: *mut u8, len: usize);
}

struct HostFile(usize);

impl Source for HostFile {
    fn size(&self) -> u64 {
        self.0 as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        // SAFETY: the host writes no more than `len` bytes.
        unsafe { read(offset as usize, buffer.as_mut_ptr(), buffer.len()) };
        Ok(())
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn count_vertices(size: usize) -> usize {
    match Document::read(&HostFile(size), Expected::Object).unwrap().root.geometry {
        Geometry::Mesh(mesh) => mesh.vertices.len(),
        _ => 0,
    }
}
