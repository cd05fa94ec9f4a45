// Lets any shader, such as that of water, grass or particles, ask where the ground is. Pass its material to the terrain's
// `bind_material`. Each function takes a global x and z, and works in any stage.
//
// A shader that also includes `cdlod.gdshaderinc` must include that first.

#define _CDLOD_NOTHING_BY_PIXEL
#include "cdlod.gdshaderinc"

group_uniforms set_by_the_terrain;
// The terrain's global position, and the inverse of its global basis.
uniform vec3 _cdlod_position = vec3(0.0, 0.0, 0.0);
uniform mat3 _cdlod_to_local;
group_uniforms;

vec2 _cdlod_place_at(vec2 world_xz) {
	vec2 offset = world_xz - _cdlod_position.xz;
	return cdlod_place(_cdlod_to_local * vec3(offset.x, 0.0, offset.y));
}

// Whether there is ground: not off the map, over a hole, or in a material that is not bound.
bool cdlod_has_ground_at(vec2 world_xz) {
	vec2 place = _cdlod_place_at(world_xz);
	vec2 on_map = clamp(place, vec2(-_cdlod_anchor), vec2(cdlod_cells - _cdlod_anchor));
	bool has_ground = false;
	if (cdlod_cells.x > 0 && place == on_map) {
		has_ground = !cdlod_place_is_hole(place);
	}
	return has_ground;
}

// The global height of the ground's triangles. Holes are closed, and the map's edge goes on outwards. Unbound, it is 0.
float cdlod_height_at(vec2 world_xz) {
	float height = 0.0;
	if (cdlod_cells.x > 0) {
		vec4 spot = _cdlod_spot(_cdlod_place_at(world_xz));
		vec2 first = max(ceil(spot.xy) - 1.0, 0.0);
		vec2 within = spot.xy - first;
		ivec3 texel = ivec3(ivec2(first), int(spot.z));
		int corner = within.x + within.y > 1.0 ? 1 : 0;
		vec2 shares = corner == 1 ? 1.0 - within.yx : within;
		height = _cdlod_height(texel, corner, corner);
		height += dot(vec2(_cdlod_height(texel, 1, 0), _cdlod_height(texel, 0, 1)) - height, shares);
		height = _cdlod_position.y + height * cdlod_scale.y / _cdlod_to_local[1].y;
	}
	return height;
}

// The ground's smooth, global normal, as it is lit. Unbound, it points up.
vec3 cdlod_normal_at(vec2 world_xz) {
	vec3 normal = vec3(0.0, 1.0, 0.0);
	if (cdlod_cells.x > 0) {
		normal = _cdlod_slope_normal(_cdlod_near_slope(_cdlod_spot(_cdlod_place_at(world_xz))));
		normal = normalize(normal * _cdlod_to_local);
	}
	return normal;
}
