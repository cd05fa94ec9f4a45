// Plants in their vertices' colours.
shader_type spatial;
render_mode cull_disabled, specular_disabled;

#include "plant.gdshaderinc"

void vertex() {
	VERTEX = blown(VERTEX, MODEL_MATRIX, INSTANCE_CUSTOM.x, TIME);
	VERTEX *= cdlod_scatter_fade(INSTANCE_CUSTOM, MODEL_MATRIX, MAIN_CAM_INV_VIEW_MATRIX);
}

void fragment() {
	ALBEDO = shown(COLOR.rgb, OUTPUT_IS_SRGB);
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	BACKLIGHT = vec3(0.12, 0.14, 0.04);
}
