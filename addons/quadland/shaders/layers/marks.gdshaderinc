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

float _cdlod_marks_mipmap(_CdlodSite site) {
	return clamp(log2(site.footprint * site.spot.w), 0.0, _CDLOD_COARSEST_MARKS);
}

vec4 _cdlod_filtered_marks(_CdlodSite site, uint layer, float mipmap) {
	return textureLod(_cdlod_marks, vec3((site.spot.xy + _CDLOD_MARKS_START) / float(_CDLOD_MARKS_SIDE), float(layer)), mipmap);
}

// Lays a pixel's paint over `found`. Returns the share that is left to what was there.
float _cdlod_lay_paint(_CdlodSite site, inout _CdlodMix found) {
	float unpainted = 1.0;
	uint layer = site.marks & 65535u;
	if (layer != 0u) {
		float mipmap = round(_cdlod_marks_mipmap(site));
		if (_cdlod_filtered_marks(site, layer, mipmap).y > 0.0) {
			// Layers' numbers cannot be filtered, so the four texels are weighed here.
			_CdlodMix paint = _CdlodMix(ivec3(-1, -2, -3), vec3(0.0));
			int level = int(mipmap);
			vec2 at = (site.spot.xy + _CDLOD_MARKS_START) / float(1 << level) - 0.5;
			for (int index = 0; index < 4; index++) {
				ivec2 corner = ivec2(at) + ivec2(index & 1, index >> 1);
				vec4 word = texelFetch(_cdlod_marks, ivec3(min(corner, ivec2((_CDLOD_MARKS_SIDE >> level) - 1)), int(layer)), level);
				vec2 share = 1.0 - abs(at - vec2(corner));
				_cdlod_add_paint(paint, unpainted, word.x, word.y * share.x * share.y);
				_cdlod_add_paint(paint, unpainted, word.z, word.w * share.x * share.y);
			}
			unpainted = max(unpainted, 0.0);
			found.weights *= unpainted;
			_cdlod_add_layer(found, paint.layers.x, paint.weights.x);
			_cdlod_add_layer(found, paint.layers.y, paint.weights.y);
			_cdlod_add_layer(found, paint.layers.z, paint.weights.z);
		}
	}
	return unpainted;
}

vec3 _cdlod_tinted(vec3 albedo, _CdlodSite site, bool is_srgb) {
	if (site.marks > 65535u) {
		albedo *= _cdlod_from_srgb(1.0 - _cdlod_filtered_marks(site, site.marks >> 16u, _cdlod_marks_mipmap(site)).rgb, is_srgb);
	}
	return albedo;
}
