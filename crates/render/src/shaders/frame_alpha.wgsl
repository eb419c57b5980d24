// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn clear() -> @location(0) vec4f {
    return vec4f(0.0);
}

@fragment
fn opaque() -> @location(0) vec4f {
    return vec4f(1.0);
}
