//! Buffers and textures whose memory is freed with them. A browser would wait for its collector.

use std::ops::Deref;

pub struct Owned<T: Destroy>(pub T);

pub trait Destroy {
    fn destroy(&self);
}

impl Destroy for wgpu::Buffer {
    fn destroy(&self) {
        Self::destroy(self);
    }
}

impl Destroy for wgpu::TextureView {
    fn destroy(&self) {
        self.texture().destroy();
    }
}

impl<T: Destroy> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        self.0.destroy();
    }
}
