// The brush on the ground. UV runs from -1 to 1 across it, and a vertex's alpha is the brush's weight there.
shader_type spatial;
render_mode unshaded, depth_test_disabled, cull_disabled, fog_disabled;

uniform vec3 color : source_color;
uniform bool is_round;

// How much of a pixel lies within so many pixels of where `field` is 0.
float line(float field, float pixels) {
	return clamp(pixels + 0.5 - abs(field) / max(fwidth(field), 1e-6), 0.0, 1.0);
}

void fragment() {
	float reach = is_round ? length(UV) : max(abs(UV.x), abs(UV.y));
	float rim = line(reach - 0.98, 1.0);
	float shadow = line(reach - 0.98, 2.0);
	// A round brush marks its middle. A stamp or a ramp has a net, which shows its shape.
	vec2 mesh = sin(UV * 8.0 * PI);
	float net = 0.7 * step(reach, 0.95) * max(line(mesh.x, 0.5), line(mesh.y, 0.5));
	float bright = max(rim, is_round ? line(reach, 2.5) : net);
	ALBEDO = color * (1.0 - shadow + rim);
	ALPHA = max(max(bright, 0.4 * shadow), reach < 0.98 ? 0.3 * COLOR.a : 0.0);
}
