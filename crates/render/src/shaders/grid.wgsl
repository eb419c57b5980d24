struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) world: vec2f,
}

// How far from the camera's target the grid has faded away.
fn reach() -> f32 {
    return max(view.focus.w, abs(view.focus.y)) * 1.1;
}

@vertex
fn grid_vertex(@builtin(vertex_index) index: u32) -> Ground {
    let world = view.focus.xz + strip_corner(index) * reach();
    var clip = view.clip_from_view * view.view_from_world * vec4f(world.x, 0.0, world.y, 1.0);
    // Faces that lie on the ground cover the grid.
    clip.z *= 0.999;
    return Ground(clip, world);
}

// How much of a pixel a line covers, for lines along each axis, `offset` away.
fn coverage(offset: vec2f, per_pixel: vec2f, width: f32) -> vec2f {
    return saturate(0.5 * width * view.scale + 0.5 - abs(offset) / per_pixel);
}

fn lines(world: vec2f, per_pixel: vec2f, spacing: f32) -> f32 {
    let covered = coverage(world - round(world / spacing) * spacing, per_pixel, 1.0);
    // Lines that crowd together would shimmer.
    let room = smoothstep(vec2f(2.0), vec2f(10.0), spacing / (per_pixel * view.scale));
    return max(covered.x * room.x, covered.y * room.y);
}

@fragment
fn grid_fragment(in: Ground) -> @location(0) vec4f {
    let dx = dpdx(in.world);
    let dy = dpdy(in.world);
    let per_pixel = max(sqrt(dx * dx + dy * dy), vec2f(1e-20));

    // Spacings are powers of four. As the camera draws back, each takes the look of the next finer.
    let level = log2(reach() / 12.0) / 2.0;
    let spacing = exp2(2.0 * floor(level));
    let leaving = 1.0 - fract(level);
    let fine = lines(in.world, per_pixel, spacing) * leaving;
    let middle = lines(in.world, per_pixel, spacing * 4.0) * (1.0 + leaving);
    let coarse = lines(in.world, per_pixel, spacing * 16.0) * 2.0;
    var color = vec4f(view.grid_color.rgb, 0.14 * max(fine, max(middle, coarse)));

    // The positive half of each axis is the stronger.
    let axes = coverage(in.world, per_pixel, 1.5);
    let strength = select(vec2f(0.3), vec2f(0.7), in.world > vec2f(0.0));
    color = mix(color, vec4f(0.90, 0.36, 0.38, strength.x), axes.y);
    color = mix(color, vec4f(0.33, 0.56, 0.98, strength.y), axes.x);

    let fade = 1.0 - smoothstep(0.15, 1.0, distance(in.world, view.focus.xz) / reach());
    return vec4f(color.rgb, color.a * fade);
}
