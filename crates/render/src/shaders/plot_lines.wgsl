// The lines and points of a plot. It follows `overlay.wgsl`.

// Edges fade once they are nearer together than this many times their width.
const ROOM = 7.0;

@vertex
fn line_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) start_color: vec4f,
    @location(3) end_color: vec4f,
    @location(4) width: f32,
    @location(5) spacing: f32,
) -> Mark {
    let clip_from_world = view.clip_from_view * view.view_from_world;
    let a = clip_from_world * vec4f(start, 1.0);
    let seen = (view.view_from_world * vec4f(start, 1.0)).xyz;
    let is_everted = spacing < 0.0 && dot(turn_to_view(end - start), seen) > 0.0;
    let b = clip_from_world * vec4f(select(end, 2.0 * start - end, is_everted), 1.0);
    var color = select(start_color, end_color, strip_corner(index).x > 0.0);
    if spacing > 0.0 {
        let pixels = spacing * view.clip_from_view[1].y * view.size.y / max(a.w + b.w, 1e-20);
        color.a *= clamp(pixels / (ROOM * width * view.scale), 0.05, 1.0);
    }
    return stroke(index, a, b, color, 0.0, width, 1.0);
}

// Only the solid middle of a line hides what is drawn later, or its soft rim would leave a halo.
@fragment
fn core(in: Mark) -> @location(0) vec4f {
    if in.color.a * covered(in) < 0.7 {
        discard;
    }
    return vec4f(0.0);
}
