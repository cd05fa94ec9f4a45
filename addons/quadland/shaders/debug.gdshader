// What CdlodTerrain draws with while `debug_view` is on.
shader_type spatial;

#include "cdlod.gdshaderinc"

// The values of CdlodTerrain.DebugView.
const int MORPH = 2;
const int WIREFRAME = 3;

uniform int _cdlod_debug_view;

varying flat int level;
varying vec2 grid;
varying vec2 place;

vec3 level_color(int index) {
	return pow(0.55 + 0.4 * cos(0.95 * float(index) - vec3(0.0, 2.1, 4.2)), vec3(2.2));
}

void vertex() {
	level = cdlod_level(INSTANCE_ID);
	grid = VERTEX.xz;
	cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV);
	place = cdlod_place(VERTEX);
}

void fragment() {
#ifdef CDLOD_HOLES
	if (cdlod_place_is_hole(place)) {
		discard;
	}
#endif
	// Every edge lies where one of these is whole.
	vec3 lines = vec3(grid, grid.x + grid.y);
	vec3 pixels_away = abs(lines - round(lines)) / max(fwidth(lines), 1e-6);
	float on_edge = 1.0 - smoothstep(0.2, 0.9, min(pixels_away.x, min(pixels_away.y, pixels_away.z)));

	ALBEDO = level_color(level);
	if (_cdlod_debug_view == MORPH) {
		ALBEDO = mix(vec3(0.03, 0.1, 0.6), vec3(0.9, 0.45, 0.03), cdlod_place_morph(place, level));
	} else if (_cdlod_debug_view == WIREFRAME) {
		ALBEDO = mix(vec3(0.55), 0.3 * level_color(level), on_edge);
	}
	NORMAL = cdlod_to_view(cdlod_place_normal(place), VIEW_MATRIX * MODEL_MATRIX);
	ROUGHNESS = 1.0;
}
