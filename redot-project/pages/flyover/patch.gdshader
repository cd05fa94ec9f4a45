// Shades one mesh of `build_meshes` by its patch's morph. The vertices are morphed already.
shader_type spatial;

uniform float morph : hint_range(0.0, 1.0) = 0.0;

void fragment() {
	ALBEDO = mix(vec3(0.03, 0.1, 0.6), vec3(0.9, 0.45, 0.03), morph);
	ROUGHNESS = 1.0;
}
