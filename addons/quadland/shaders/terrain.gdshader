// The default look of CdlodTerrain: grass, rock, snow and soil, placed by slope and height or by a splat map.
// To change its settings, put it in a ShaderMaterial and assign that to the terrain's `material`.
shader_type spatial;

#include "cdlod.gdshaderinc"

// In the copy that it draws, the terrain defines `_CDLOD_NO_<name>` for each texture that is unset, to spare texture units.
group_uniforms maps;
#ifndef _CDLOD_NO_color_map
// Stretched over the whole terrain. As far as it is opaque it replaces the plain colours, and multiplies `layer_albedo`.
uniform sampler2D color_map : source_color, filter_linear_mipmap_anisotropic, repeat_disable;
#endif
#ifndef _CDLOD_NO_splat_map
// Stretched over the whole terrain. Red, green, blue and alpha weigh the four layers, in place of slope and height.
uniform sampler2D splat_map : filter_linear_mipmap, repeat_disable;
#endif

group_uniforms layers;
// Each array holds grass, rock, snow and soil, in that order. Albedo textures replace the plain colours.
#ifndef _CDLOD_NO_layer_albedo
uniform sampler2DArray layer_albedo : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
#endif
#ifndef _CDLOD_NO_layer_normal
uniform sampler2DArray layer_normal : filter_linear_mipmap_anisotropic, repeat_enable;
#endif
#ifndef _CDLOD_NO_layer_roughness
uniform sampler2DArray layer_roughness : filter_linear_mipmap, repeat_enable;
#endif
// The width of one repeat of each layer's textures, in metres.
uniform vec4 layer_size = vec4(4.0, 8.0, 4.0, 4.0);
uniform float normal_strength : hint_range(0.0, 4.0) = 1.0;

group_uniforms colors;
uniform vec3 grass_color : source_color = vec3(0.35, 0.43, 0.2);
uniform vec3 rock_color : source_color = vec3(0.47, 0.44, 0.41);
uniform vec3 snow_color : source_color = vec3(0.93, 0.94, 0.97);
uniform vec3 soil_color : source_color = vec3(0.55, 0.48, 0.34);
// How much noise and the shape of the ground vary the plain colours and the layers' borders.
uniform float variation : hint_range(0.0, 1.0) = 1.0;

group_uniforms placement;
// Ground steeper than this many degrees is rock.
uniform float rock_slope : hint_range(0.0, 90.0) = 38.0;
// Where grass gives way to soil, and soil to snow: 0 is the bottom of `height_range` and 1 the top.
uniform float soil_line : hint_range(0.0, 2.0) = 0.55;
uniform float snow_line : hint_range(0.0, 2.0) = 0.72;
// In local metres. While the two are equal, the range that the map had before it was edited is used.
uniform vec2 height_range = vec2(0.0, 0.0);

// The terrain sets `cdlod_has_<name>` for every texture `<name>` of its material.
group_uniforms set_by_the_terrain;
uniform bool cdlod_has_color_map = false;
uniform bool cdlod_has_splat_map = false;
uniform bool cdlod_has_layer_albedo = false;
uniform bool cdlod_has_layer_normal = false;
uniform bool cdlod_has_layer_roughness = false;
uniform vec2 _cdlod_original_range = vec2(0.0, 100.0);
group_uniforms;

// Maps with less relief than this, in metres, are lowland: a crater must not bring snow to a plain.
const float LEAST_RELIEF = 50.0;
const vec4 PLAIN_ROUGHNESS = vec4(1.0, 0.9, 0.65, 1.0);
// A layer or a projection that weighs less is not sampled.
const float NEGLIGIBLE = 0.004;
// The octaves of the grain, which shows near the eye: how many, the widest in metres, and the ratio of one to the next.
const int GRAIN_OCTAVES = 6;
const float WIDEST_GRAIN = 9.0;
const float GRAIN_RATIO = 3.0;

varying vec3 local_position;
varying vec3 mesh_normal;
varying flat vec3 node_scale;

struct Surface {
	vec3 albedo;
	// What a normal map adds to the ground's normal.
	vec3 bump;
	float roughness;
};

// Value noise from -1 to 1, then its gradient. It repeats every 65,536, which lets `cdlod_origin_shift` keep it in place.
vec3 value_noise(vec2 point) {
	vec2 corner = floor(point);
	ivec4 lines = ((ivec2(corner).xxyy + ivec4(32768, 32769, 32768, 32769)) & ivec4(65535)) - 32768;
	uvec4 seeds = uvec4(lines) * uvec2(1597334677u, 1140071481u).xxyy;
	uvec4 bits = seeds.xyxy ^ seeds.zzww;
	bits = (bits ^ (bits >> uvec4(15u))) * 2146121005u;
	// Floats from 2 to 4, made with no conversion.
	vec4 values = uintBitsToFloat((bits >> uvec4(9u)) | uvec4(1073741824u));

	vec2 within = point - corner;
	vec2 eased = within * within * (3.0 - 2.0 * within);
	vec2 steps = values.yz - values.x;
	float twist = values.w - values.y - steps.y;
	return vec3(values.x - 3.0 + dot(steps, eased) + twist * eased.x * eased.y, 6.0 * within * (1.0 - within) * (steps + twist * eased.yx));
}

// That noise, turned and scaled. `cell` is a cell's size, in the units of `point`.
vec3 octave_noise(vec2 point, vec2 cell, mat2 turn, float frequency) {
	vec2 shift = vec2(0.0);
	if (cdlod_origin_cell != ivec2(0)) {
		shift = cdlod_origin_shift(turn[0] * cell.x * frequency, turn[1] * cell.y * frequency, 65536);
	}
	vec3 found = value_noise(turn * point * frequency + shift);
	return vec3(found.x, found.yz * turn);
}

// Three octaves, each fading out before it is as fine as a pixel, which is `footprint` wide.
vec3 fractal_noise(vec2 point, float footprint, vec2 cell) {
	vec3 sum = vec3(0.0);
	mat2 turn = mat2(vec2(1.0, 0.0), vec2(0.0, 1.0));
	float frequency = 1.0;
	float amplitude = 0.55;
	for (int octave = 0; octave < 3; octave++) {
		if (footprint * frequency < 0.9) {
			sum += amplitude * (1.0 - smoothstep(0.3, 0.9, footprint * frequency)) * octave_noise(point, cell, turn, frequency);
		}
		turn = turn * mat2(vec2(0.8, 0.6), vec2(-0.6, 0.8));
		frequency *= 2.6;
		amplitude *= 0.7;
	}
	return sum;
}

// Noise in metres, from where that in cells ends down to a few centimetres. It is creased as far as the ground is `rocky`.
vec3 grain_noise(vec2 point, float footprint, vec2 cell, float rocky) {
	vec3 sum = vec3(0.0);
	mat2 turn = mat2(vec2(0.96, 0.28), vec2(-0.28, 0.96));
	float frequency = 1.0 / WIDEST_GRAIN;
	for (int octave = 0; octave < GRAIN_OCTAVES; octave++) {
		if (footprint * frequency < 0.7 && cell.x * frequency > 4.0) {
			vec3 found = octave_noise(point, cell, turn, frequency);
			found = mix(found, 1.6 * sign(found.x) * found - vec3(0.6, 0.0, 0.0), rocky);
			sum += (1.0 - smoothstep(0.25, 0.7, footprint * frequency)) * found;
		}
		turn = turn * mat2(vec2(0.8, 0.6), vec2(-0.6, 0.8));
		frequency *= GRAIN_RATIO;
	}
	return sum;
}

// The weights of grass, rock, snow and soil by slope and height. `drift` moves the borders; snow lies lower in hollows.
vec4 natural_weights(vec3 normal, float height, float drift, float hollow) {
	vec2 range = height_range;
	if (range.x == range.y) {
		range = vec2(_cdlod_original_range.x, max(_cdlod_original_range.y, _cdlod_original_range.x + LEAST_RELIEF));
	}
	float altitude = (height - range.x) / (range.y - range.x);
	float slope = degrees(acos(clamp(normal.y, 0.0, 1.0))) - rock_slope + 6.0 * drift - 7.0 * hollow;

	float rock = smoothstep(-3.0, 3.0, slope);
	float snow = smoothstep(-0.02, 0.02, altitude - snow_line + 0.06 * drift + 0.09 * hollow);
	snow *= 1.0 - smoothstep(2.0, 9.0, slope);
	float soil = smoothstep(-0.2, 0.2, altitude - soil_line - 0.15 * drift - 0.2 * hollow);
	soil = max(soil, 0.6 * smoothstep(-12.0, 0.0, slope));
	return vec4((1.0 - rock) * (1.0 - soil), rock, 0.0, (1.0 - rock) * soil) * (1.0 - snow) + vec4(0.0, 0.0, snow, 0.0);
}

// A picture without alpha reads as opaque, so the fourth layer gets only what the other three leave.
vec4 splat_weights(vec4 splat) {
	vec4 weights = vec4(splat.rgb, min(splat.a, max(1.0 - splat.r - splat.g - splat.b, 0.0)));
	float total = dot(weights, vec4(1.0));
	return total > NEGLIGIBLE ? weights / total : vec4(1.0, 0.0, 0.0, 0.0);
}

// For `vector[index]`, which makes the engine's shader optimiser give up and say so in the log.
float component(vec4 vector, int index) {
	return dot(vector, vec4(equal(ivec4(index), ivec4(0, 1, 2, 3))));
}

// Adds one layer's textures to `sum`, projected onto the plane of `right` and `up`. `across` and `down` are a pixel's sides.
void add_layer(inout Surface sum, float weight, int layer, vec3 right, vec3 up, vec3 position, vec3 across, vec3 down, vec2 cell) {
	if (weight > NEGLIGIBLE) {
		float repeats = 1.0 / component(layer_size, layer);
		mat3 plane = mat3(right, -up, vec3(0.0));
		vec3 coordinates = vec3((position * plane).xy * repeats, float(layer));
		if (cdlod_origin_cell != ivec2(0)) {
			coordinates.xy += cdlod_origin_shift(vec2(right.x, -up.x) * cell.x * repeats, vec2(right.z, -up.z) * cell.y * repeats, 1);
		}
		vec2 dx = (across * plane).xy * repeats;
		vec2 dy = (down * plane).xy * repeats;

		Surface part = Surface(vec3(1.0), vec3(0.0), component(PLAIN_ROUGHNESS, layer));
#ifndef _CDLOD_NO_layer_albedo
		if (cdlod_has_layer_albedo) {
			part.albedo = textureGrad(layer_albedo, coordinates, dx, dy).rgb;
		}
#endif
#ifndef _CDLOD_NO_layer_normal
		if (cdlod_has_layer_normal) {
			vec2 tilt = textureGrad(layer_normal, coordinates, dx, dy).xy * 2.0 - 1.0;
			part.bump = (right * tilt.x + up * tilt.y) * (normal_strength * inversesqrt(max(1.0 - dot(tilt, tilt), 0.05)));
		}
#endif
#ifndef _CDLOD_NO_layer_roughness
		if (cdlod_has_layer_roughness) {
			part.roughness = textureGrad(layer_roughness, coordinates, dx, dy).r;
		}
#endif
		sum.albedo += weight * part.albedo;
		sum.bump += weight * part.bump;
		sum.roughness += weight * part.roughness;
	}
}

// The weighted layers, projected from above and, on cliffs, from the two sides.
Surface blend_layers(vec4 weights, vec3 position, vec3 normal, vec3 across, vec3 down, vec2 cell) {
	vec3 sides = normal * normal;
	sides *= sides;
	sides *= sides;
	sides /= sides.x + sides.y + sides.z;

	// The strongest goes first, so that neighbouring pixels of different layers are sampled in the same turn.
	Surface sum = Surface(vec3(0.0), vec3(0.0), 0.0);
	for (int turn = 0; turn < 4; turn++) {
		float weight = max(max(weights.x, weights.y), max(weights.z, weights.w));
		if (weight <= NEGLIGIBLE) {
			break;
		}
		int layer = weights.x == weight ? 0 : (weights.y == weight ? 1 : (weights.z == weight ? 2 : 3));
		weights *= vec4(notEqual(ivec4(layer), ivec4(0, 1, 2, 3)));
		add_layer(sum, weight * sides.y, layer, vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, -1.0), position, across, down, cell);
		add_layer(sum, weight * sides.x, layer, vec3(0.0, 0.0, -sign(normal.x)), vec3(0.0, 1.0, 0.0), position, across, down, cell);
		add_layer(sum, weight * sides.z, layer, vec3(sign(normal.z), 0.0, 0.0), vec3(0.0, 1.0, 0.0), position, across, down, cell);
	}
	return sum;
}

// The layers' plain colours: lush in hollows and dry on ridges, mottled by the `broad`, `fine` and `grain` noises.
vec3 plain_albedo(vec4 weights, float broad, float fine, float grain, float hollow, bool is_srgb) {
	// Compatibility keeps colours in sRGB, where the same factor would change the light over twice as much.
	float gain = is_srgb ? 1.0 / 2.2 : 1.0;
	float lush = clamp(1.1 * hollow + 0.9 * broad + 0.6 * fine, -1.0, 1.0) + 0.45 * grain;
	vec3 grass = grass_color * pow(vec3(0.45, 0.62, 0.66), vec3(gain * lush));
	vec3 rock = rock_color * (1.0 + gain * (0.55 * fine - 0.3 * hollow + vec3(0.3, 0.2, 0.1) * broad));
	vec3 soil = soil_color * (1.0 + gain * (0.35 * fine - 0.3 * hollow - 0.15 * broad));
	return grass * weights.x + snow_color * weights.z + (rock * weights.y + soil * weights.w) * exp2(0.25 * gain * grain);
}

void vertex() {
	cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV);
	local_position = VERTEX;
	mesh_normal = NORMAL;
	node_scale = vec3(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[1].xyz), length(MODEL_MATRIX[2].xyz));
}

void fragment() {
	vec2 place = cdlod_place(local_position);
#ifdef CDLOD_HOLES
	if (cdlod_place_is_hole(place)) {
		discard;
	}
#endif
	// Slopes and texture sizes are true to the node's scale, but move and turn with the node.
	vec3 position = local_position * node_scale;
	vec3 across = dFdx(position);
	vec3 down = dFdy(position);
	vec3 normal = mesh_normal;
	float hollow = 0.0;
	vec2 uv = UV;
	if (cdlod_cells.x > 0) {
		uv = _cdlod_place_uv(place);
		normal = cdlod_place_normal(place);
		hollow = variation * clamp(3.5 * cdlod_place_hollowness(place, 2.5), -1.0, 1.0);
	}
	normal = normalize(normal / node_scale);

	// Noise is sized in cells, as it stands in for what is too fine for the map. Height skews it, to mark cliffs too.
	vec2 cell = cdlod_scale.xz * node_scale.xz;
	float cell_width = cell.x;
	vec2 point = (position.xz + position.y * vec2(0.6, 0.45)) / cell_width;
	float footprint = sqrt(length(across) * length(down)) / cell_width;
	float broad = variation * fractal_noise(point / 45.0, footprint / 45.0, cell / cell_width / 45.0).x;
	vec3 fine = variation * fractal_noise(point / 2.3, footprint / 2.3, cell / cell_width / 2.3);

	vec4 weights = natural_weights(normal, local_position.y, 0.8 * broad + 0.6 * fine.x, hollow);
#ifndef _CDLOD_NO_splat_map
	if (cdlod_has_splat_map) {
		weights = splat_weights(texture(splat_map, uv));
	}
#endif

	Surface surface = Surface(vec3(1.0), vec3(0.0), dot(weights, PLAIN_ROUGHNESS));
	if (cdlod_has_layer_albedo || cdlod_has_layer_normal || cdlod_has_layer_roughness) {
		surface = blend_layers(weights, position, normal, across, down, cell);
	}
	vec3 tint = vec3(1.0);
	if (!cdlod_has_layer_albedo) {
		vec3 grain = variation * grain_noise(point * cell_width, footprint * cell_width, cell, weights.y);
		// Close up, a blend of two layers breaks into patches of each.
		weights *= exp2(grain.x * vec4(-2.0, 2.0, -1.0, 1.0));
		weights /= dot(weights, vec4(1.0));
		tint = plain_albedo(weights, broad, fine.x, grain.x, hollow, OUTPUT_IS_SRGB);
		vec2 slope = fine.yz + 0.6 * grain.yz;
		surface.bump -= vec3(slope.x, 0.0, slope.y) * dot(weights, vec4(0.1, 0.3, 0.04, 0.14));
	}
#ifndef _CDLOD_NO_color_map
	if (cdlod_has_color_map) {
		vec4 painted = texture(color_map, uv);
		tint = mix(tint, painted.rgb, painted.a);
	}
#endif

	normal += surface.bump - normal * dot(surface.bump, normal);
	NORMAL = normalize(mat3(VIEW_MATRIX) * (mat3(MODEL_MATRIX) * (normal / node_scale)));
	ALBEDO = surface.albedo * tint;
	ROUGHNESS = surface.roughness;
	SPECULAR = 0.25;
	AO = 1.0 - 0.45 * max(hollow, 0.0);
}
