// Gives a spatial shader the layered look of CdlodTerrain, to change as you please:
//
//     void fragment() {
//         CDLOD_LAYERS(ground);
//         ALBEDO *= ground.position.y < 0.0 ? 0.5 : 1.0;
//     }
//
// It brings a `vertex`. To write your own, define CDLOD_OWN_VERTEX before this file, and do in it what the one below does.

#include "cdlod.gdshaderinc"

// In the copy that it draws, the terrain defines `_CDLOD_NO_<name>` for each texture that is not used, to spare texture units.
group_uniforms maps;
#ifndef _CDLOD_NO_color_map
// Stretched over the whole terrain. As far as it is opaque it replaces the plain colours, and multiplies any others.
uniform sampler2D color_map : source_color, filter_linear_mipmap_anisotropic, repeat_disable;
#endif
#ifndef _CDLOD_NO_splat_map
// Stretched over the whole terrain. Red, green, blue and alpha weigh the first four layers, in place of slope and height.
uniform sampler2D splat_map : filter_linear_mipmap, repeat_disable;
#endif

#include "layers/parts.gdshaderinc"
#include "layers/marks.gdshaderinc"
#include "layers/grain.gdshaderinc"
#include "layers/arrays.gdshaderinc"
#include "layers/built_in.gdshaderinc"
#ifdef _CDLOD_LISTED
#include "layers/listed.gdshaderinc"
#endif

// What CDLOD_LAYERS found at a pixel.
struct CdlodGround {
	// In the terrain's local space.
	vec3 position;
	// The ground's own normal there, without the layers' bumps.
	vec3 normal;
	// The layer of greatest weight, as `get_layer_at` gives it.
	int layer;
	// From -1 on a ridge to 1 in a gully.
	float hollow;
};

// The copy that a terrain draws lacks some textures. The inspector's preview has them all, and no map.
#ifdef _CDLOD_NO_layer_albedo
#define _CDLOD_IS_TERRAIN true
#else
#define _CDLOD_IS_TERRAIN cdlod_cells.x > 0
#endif

varying vec3 cdlod_position;

#ifndef CDLOD_OWN_VERTEX
void vertex() {
	cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV);
	cdlod_position = VERTEX;
}
#endif

// A picture without alpha reads as opaque, so the fourth layer gets only what the other three leave.
vec4 _cdlod_splat_weights(vec4 splat) {
	vec4 weights = vec4(splat.rgb, min(splat.a, max(1.0 - splat.r - splat.g - splat.b, 0.0)));
	float total = dot(weights, vec4(1.0));
	return total > _CDLOD_NEGLIGIBLE ? weights / total : vec4(1.0, 0.0, 0.0, 0.0);
}

_CdlodPixel _cdlod_pixel(vec3 local, bool is_srgb) {
	// Slopes and texture sizes are true to the node's scale, but move and turn with the node.
	_CdlodPixel pixel;
	pixel.position = local * _cdlod_node_scale;
	pixel.across = dFdx(pixel.position);
	pixel.down = dFdy(pixel.position);
	pixel.footprint = sqrt(sqrt(dot(pixel.across, pixel.across) * dot(pixel.down, pixel.down)));
	pixel.height = local.y;
	pixel.is_srgb = is_srgb;
	// These need nothing of the map, so they arrive while its page is looked up.
	pixel.broad = _cdlod_grain(pixel, _cdlod_level_plane(), _CDLOD_MOTTLE, 1130.0, _CDLOD_TURNED, false);
	pixel.fine = _cdlod_grain(pixel, _cdlod_level_plane(), _CDLOD_MOTTLE, 83.0, _CDLOD_TURNED, false);
	return pixel;
}

_CdlodSite _cdlod_site(_CdlodPixel pixel, vec2 place) {
	_CdlodSite site;
	vec2 density = 1.0 / (cdlod_scale.xz * _cdlod_node_scale.xz);
	site.footprint = _cdlod_width(pixel.across.xz * density, pixel.down.xz * density);
	site.spot = _cdlod_spot(place);
	site.marks = _cdlod_marks_table > 0 ? _cdlod_word(_cdlod_marks_table + int(site.spot.z)) : 0u;

	vec2 far = _cdlod_far_slope(site.spot, site.footprint);
	site.hollow = clamp(3.5 * _cdlod_spot_hollowness(place, site.spot, 0, site.footprint, 2.5), -1.0, 1.0);
	vec2 rise = _cdlod_spot_slope(site.spot, site.footprint, far) * density * (cdlod_scale.y * _cdlod_node_scale.y);
	site.normal = normalize(vec3(-rise.x, 1.0, -rise.y));
	site.shelter = site.hollow;
	if (_cdlod_valley_level > 0) {
		vec4 coarse = _cdlod_spot_on(place, _cdlod_valley_level);
		float valley = _cdlod_spot_hollowness(place, coarse, _cdlod_valley_level, site.footprint, 2.5 * float(1 << _cdlod_valley_level));
		site.shelter = clamp(0.6 * site.hollow + 3.5 * valley, -1.0, 1.0);
	}
	return site;
}

// `normal` comes as the mesh's, which only the inspector's preview needs.
CdlodGround _cdlod_layers(vec3 local, vec2 uv, mat3 view, bool is_srgb, inout vec3 normal, out vec3 albedo, out float roughness, out float occlusion) {
	_CdlodPixel pixel = _cdlod_pixel(local, is_srgb);
	_CdlodSite site;
	if (_CDLOD_IS_TERRAIN) {
		site = _cdlod_site(pixel, cdlod_place(local));
		uv = _cdlod_place_uv(cdlod_place(local));
	} else {
		site = _CdlodSite(vec4(0.0), 0.0, normal * view, 0.0, 0.0, 0.0, 0u);
	}
	site.slope = degrees(acos(clamp(site.normal.y, 0.0, 1.0)));

	vec4 splat = vec4(0.0);
#ifndef _CDLOD_NO_splat_map
	if (cdlod_has_splat_map) {
		splat = _cdlod_splat_weights(texture(splat_map, uv));
	}
#endif
	vec4 cover = vec4(0.0);
#ifndef _CDLOD_NO_color_map
	if (cdlod_has_color_map) {
		cover = texture(color_map, uv);
	}
#endif

	int layer;
#ifdef _CDLOD_LISTED
	_CdlodSurface surface = _cdlod_listed_surface(pixel, site, splat, cover, layer);
#else
	_CdlodSurface surface = _cdlod_built_in_surface(pixel, site, splat, cover, layer);
#endif

	vec3 bumped = site.normal + surface.bump - site.normal * dot(surface.bump, site.normal);
	normal = normalize(view * (_cdlod_node_axes * bumped));
	albedo = _cdlod_tinted(surface.albedo, site, is_srgb) * (is_srgb ? _cdlod_exposure : 1.0);
	roughness = surface.roughness;
	occlusion = surface.occlusion * (1.0 - 0.45 * variation * max(site.shelter, 0.0));
	return CdlodGround(local, normalize(site.normal * _cdlod_node_scale), layer, site.shelter);
}

// These are macros, as in engine 4.3 no function may discard, or reach the built-in variables.
#ifdef CDLOD_HOLES
#define _CDLOD_OPEN_HOLES if (cdlod_place_is_hole(cdlod_place(cdlod_position))) { discard; }
#else
#define _CDLOD_OPEN_HOLES
#endif

// For `fragment`: opens holes, sets ALBEDO, NORMAL, ROUGHNESS, SPECULAR and AO, and declares a CdlodGround of the given name.
#define CDLOD_LAYERS(name) _CDLOD_OPEN_HOLES SPECULAR = 0.25; CdlodGround name = _cdlod_layers(cdlod_position, UV, mat3(VIEW_MATRIX), OUTPUT_IS_SRGB, NORMAL, ALBEDO, ROUGHNESS, AO)
