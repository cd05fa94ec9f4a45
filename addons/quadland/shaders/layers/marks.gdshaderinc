// Paint and tint. `draw/marks.rs` in Rust describes their pages.

group_uniforms set_by_the_terrain;
// The word at which each page's layers of paint and of tint are listed, or 0 while there are none.
uniform int _cdlod_marks_table = 0;
group_uniforms;

const int _CDLOD_MARKS_SIDE = 264;
// Where a page's first sample lies, and the last mipmap that keeps in step with the page.
const float _CDLOD_MARKS_START = 4.5;
const float _CDLOD_COARSEST_MARKS = 3.0;

void _cdlod_add_paint(inout _CdlodMix paint, inout float unpainted, float layer, float weight) {
	int number = int(layer * 255.0 + 0.5);
	if (weight > 0.0 && number < _cdlod_layer_count) {
		_cdlod_add_layer(paint, number, weight);
		unpainted -= weight;
	}
}

// `footprint` is in cells. `tint` is in sRGB.
void _cdlod_read_marks(vec4 spot, float footprint, inout _CdlodMix paint, inout float unpainted, inout vec3 tint) {
	if (_cdlod_marks_table > 0) {
		uint layers = _cdlod_word(_cdlod_marks_table + int(spot.z));
		float mipmap = clamp(log2(footprint * spot.w), 0.0, _CDLOD_COARSEST_MARKS);
		vec2 at = spot.xy + _CDLOD_MARKS_START;
		if (layers > 65535u) {
			tint -= textureLod(_cdlod_marks, vec3(at / float(_CDLOD_MARKS_SIDE), float(layers >> 16u)), mipmap).rgb;
		}
		if ((layers & 65535u) != 0u) {
			// Layers' numbers cannot be filtered, so the four texels are weighed here.
			int level = int(mipmap + 0.5);
			at = at / float(1 << level) - 0.5;
			for (int index = 0; index < 4; index++) {
				ivec2 corner = ivec2(at) + ivec2(index & 1, index >> 1);
				vec4 word = texelFetch(_cdlod_marks, ivec3(min(corner, ivec2((_CDLOD_MARKS_SIDE >> level) - 1)), int(layers & 65535u)), level);
				if (word.y > 0.0) {
					vec2 share = 1.0 - abs(at - vec2(corner));
					_cdlod_add_paint(paint, unpainted, word.x, word.y * share.x * share.y);
					_cdlod_add_paint(paint, unpainted, word.z, word.w * share.x * share.y);
				}
			}
		}
	}
}
