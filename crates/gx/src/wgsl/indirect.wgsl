// A copy of the frame counts as the console's, whatever its real size.
fn size(map: texture_2d<f32>, index: u32) -> vec2f {
    let is_copy = ((material.frame_copies >> index) & 1u) != 0u;
    return select(vec2f(textureDimensions(map)), vec2f(304.0, 224.0), is_copy);
}

// Fixed-point coordinates count 128ths of a texel.
fn to_fixed(uv: vec2f, texels: vec2f) -> vec2i { return vec2i(uv * texels * 128.0); }

fn to_unit(st: vec2i, texels: vec2f) -> vec2f { return vec2f(st) / (texels * 128.0); }

fn keep_24_bits(st: vec2i) -> vec2i { return (st << vec2u(8u)) >> vec2u(8u); }

fn scale_offset(matrix: i32, offset: vec2i) -> vec2i {
    let exponent = material.indirect_rows[2 * matrix].w;
    return (offset << vec2u(u32(max(exponent, 0)))) >> vec2u(u32(max(-exponent, 0)));
}

fn matrix_offset(matrix: i32, stu: vec3i) -> vec2i {
    let s = dot(material.indirect_rows[2 * matrix].xyz, stu);
    let t = dot(material.indirect_rows[2 * matrix + 1].xyz, stu);
    return scale_offset(matrix, vec2i(s, t) >> vec2u(3u));
}

fn dynamic_offset(matrix: i32, st: vec2i, factor: i32) -> vec2i {
    return scale_offset(matrix, (st * factor) >> vec2u(8u));
}

// Samples at `uv`, from the mip level that `plain` would choose.
fn texel_near(map: texture_2d<f32>, how: sampler, uv: vec2f, plain: vec2f, bias: f32) -> vec4i {
    let spread = exp2(bias);
    let colour = textureSampleGrad(map, how, uv, dpdx(plain) * spread, dpdy(plain) * spread);
    return vec4i(colour * 255.0 + 0.5);
}
