// A lamp above the camera's left shoulder. A face turned to the camera keeps its exact colour.
fn brightness(normal: vec3f) -> f32 {
    const LAMP = vec3f(-0.36, 0.6, 0.7144);
    return mix(1.0, max(1.0 + 0.5 * (dot(unit(normal), LAMP) - LAMP.z), 0.42), view.lighting);
}
