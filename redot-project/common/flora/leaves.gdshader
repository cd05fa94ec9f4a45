// Near trees, whose leaves are cut out of a picture.
shader_type spatial;
render_mode cull_disabled, specular_disabled;

#include "plant.gdshaderinc"

uniform sampler2D sprays : filter_linear_mipmap, repeat_disable;

void vertex() {
	VERTEX = blown(VERTEX, MODEL_MATRIX, INSTANCE_CUSTOM.x, TIME);
}

void fragment() {
	vec4 spray = mix(texture(sprays, UV), vec4(1.0), step(UV.x, -0.5));
	ALBEDO = shown(COLOR.rgb * spray.rgb, OUTPUT_IS_SRGB);
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	BACKLIGHT = vec3(0.25, 0.28, 0.08);
	ALPHA = spray.a;
	ALPHA_SCISSOR_THRESHOLD = 0.35;
}
