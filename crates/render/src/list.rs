use bytemuck::Pod;

use crate::{Gpu, Result, owned::Owned};

/// A buffer that is replaced only to grow.
#[derive(Default)]
pub struct List {
    buffer: Option<Owned<wgpu::Buffer>>,
    count: u32,
}

impl List {
    pub fn set<T: Pod>(
        &mut self,
        gpu: &Gpu,
        what: &str,
        items: &[T],
        usage: wgpu::BufferUsages,
    ) -> Result<()> {
        match &self.buffer {
            _ if items.is_empty() => {}
            Some(buffer) if buffer.size() >= size_of_val(items) as u64 => {
                gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(items));
            }
            _ => self.buffer = Some(Owned(gpu.buffer(what, items, usage)?)),
        }
        self.count = items.len() as u32;
        Ok(())
    }

    /// `None` while it is empty.
    pub fn slice(&self) -> Option<wgpu::BufferSlice<'_>> {
        Some(self.buffer.as_ref().filter(|_| self.count > 0)?.slice(..))
    }

    /// Makes it the first vertex buffer, and gives its number of items.
    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>) -> Option<u32> {
        pass.set_vertex_buffer(0, self.slice()?);
        Some(self.count)
    }
}
