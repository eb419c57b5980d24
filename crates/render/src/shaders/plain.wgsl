// Takes the place of every GX shader while the view shows shape alone, and draws footprints.
struct Surface {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

@vertex
fn vertex_main(
    @location(0) position: vec3f,
    @location(1) binding: u32,
    @location(2) normal: vec3f,
    @location(3) first_slot: u32,
) -> Surface {
    let slot = first_slot + binding;
    let seen = to_view(slot, vec4f(position, 1.0));
    let turned = turn_to_view(turn_normal(slot_matrix(slot), normal));
    return Surface(view.clip_from_view * seen, seen.xyz, turned);
}

@fragment
fn fragment_main(in: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    // Unlit shapes store no normals.
    let facet = cross(unit(dpdy(in.position)), unit(dpdx(in.position)));
    let normal = select(select(-in.normal, in.normal, front), facet, length(in.normal) < 1e-3);
    return vec4f(view.plain.rgb * brightness(normal), 1.0);
}
