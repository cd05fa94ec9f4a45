// Draws a texture that repeats without a seam, in place of a downloaded one: its colours on the left, its heights on the right.
shader_type canvas_item;

// Grass, earth, scree, rock, snow or cobbles.
uniform int kind;

// Three numbers from 0 to 1 for a cell of a grid that wraps round after `count`.
vec3 random(vec2 cell, vec2 count, float seed) {
	uvec3 bits = uvec3(uvec2(mod(cell + 0.5, count)), uint(seed + count.x)) * 1664525u + 1013904223u;
	bits += bits.yzx * bits.zxy;
	bits ^= bits >> uvec3(16u);
	bits += bits.yzx * bits.zxy + bits.zxy * 40503u;
	return vec3(bits >> uvec3(8u)) / 16777216.0;
}

// Three clouds, each from about -1 to 1.
vec3 clouds(vec2 uv, vec2 count, int octaves, float persistence) {
	vec3 sum = vec3(0.0);
	float strength = 1.0;
	for (int octave = 0; octave < octaves; octave++) {
		vec2 at = uv * count + 0.37 * float(octave);
		vec2 cell = floor(at);
		vec2 eased = smoothstep(0.0, 1.0, at - cell);
		vec3 upper = mix(random(cell, count, 0.0), random(cell + vec2(1.0, 0.0), count, 0.0), eased.x);
		vec3 lower = mix(random(cell + vec2(0.0, 1.0), count, 0.0), random(cell + 1.0, count, 0.0), eased.x);
		sum += strength * (mix(upper, lower, eased.y) - 0.5);
		count *= 2.0;
		strength *= persistence;
	}
	return sum;
}

// Stones that fill the plane: how deep a point lies in its own, a tilt across that, and two random numbers for it.
vec4 stones(vec2 uv, vec2 count, float disorder) {
	vec2 at = uv * count;
	float nearest = 9.0;
	float closeness = 0.0;
	vec3 own;
	for (int index = 0; index < 9; index++) {
		vec2 cell = floor(at) + vec2(float(index % 3), float(index / 3)) - 1.0;
		vec3 dice = random(cell, count, 1.0);
		vec2 way = cell + 0.5 + disorder * (dice.xy - 0.5) - at;
		closeness += exp(-16.0 * length(way));
		if (length(way) < nearest) {
			nearest = length(way);
			own = vec3(dot(way, fract(dice.xy * 37.0) - 0.5), dice.z, fract(dice.z * 91.0));
		}
	}
	// Summing over the neighbours rounds the corners.
	return vec4(-log(max(closeness * exp(16.0 * nearest) - 1.0, 1e-5)) / 16.0, own);
}

vec3 stone_color(vec4 stone) {
	return mix(vec3(0.46, 0.46, 0.47), vec3(0.55, 0.49, 0.41), stone.w) * (0.78 + 0.42 * stone.z);
}

vec4 earth(vec2 uv) {
	vec3 lumps = clouds(uv, vec2(6.0), 7, 0.8);
	vec4 found = vec4(vec3(0.42, 0.37, 0.29) * (1.0 + 0.2 * lumps.x + 0.1 * lumps.y), 0.3 + 0.15 * lumps.x);
	for (float count = 70.0; count > 20.0; count -= 45.0) {
		vec4 stone = stones(uv, vec2(count), 0.9);
		float rise = stone.x - 0.12 - 1.6 * stone.z;
		found = mix(found, vec4(stone_color(stone.xywz), 0.45 + 0.6 * rise), smoothstep(0.0, 0.06, rise));
	}
	return found;
}

vec4 grass(vec2 uv) {
	vec3 patches = clouds(uv, vec2(5.0), 4, 0.75);
	vec4 found = vec4(0.17, 0.19, 0.08, 0.1);
	for (int index = 0; index < 90; index++) {
		float count = 25.0 + 2.0 * float(index / 9);
		vec2 cell = floor(uv * count) + vec2(float(index % 3), float(index / 3 % 3)) - 1.0;
		vec3 dice = random(cell, vec2(count), 2.0);
		vec2 heading = vec2(cos(TAU * dice.z), sin(TAU * dice.z));
		vec2 way = uv * count - cell - dice.xy;
		float grown = 0.5 + dot(way, heading) / 1.7;
		float aside = abs(dot(way, vec2(heading.y, -heading.x)) + (dice.x - 0.5) * grown * grown);
		float height = (0.25 + 0.75 * grown) * (0.55 + 0.45 * fract(dice.z * 53.0));
		if (grown > 0.0 && grown < 1.0 && height > found.a) {
			float dryness = smoothstep(0.45, 1.3, fract(dice.x * 71.0) + 0.5 * patches.x);
			vec3 color = mix(vec3(0.33, 0.42, 0.2), vec3(0.6, 0.56, 0.34), dryness) * (0.55 + 0.8 * height + 0.12 * patches.y);
			found = mix(found, vec4(color, height), 1.0 - smoothstep(0.02, 0.08, aside + 0.05 * grown - 0.04));
		}
	}
	return vec4(found.rgb, 0.8 * found.a + 0.15 + 0.2 * patches.y);
}

vec4 scree(vec2 uv) {
	vec3 grit = clouds(uv, vec2(16.0), 5, 0.8);
	vec4 found = earth(uv) * vec4(0.85, 0.88, 0.95, 0.5);
	for (float count = 44.0; count > 10.0; count /= 2.0) {
		vec4 stone = stones(uv + 0.006 * grit.xy, vec2(count), 1.0);
		float rise = stone.x - 0.05 - stone.w * 8.0 / count;
		found.rgb *= 1.0 - 0.3 * smoothstep(-0.12, 0.0, rise);
		float height = 0.25 + (min(rise, 0.15) * 2.0 + 0.3 * stone.y + 0.15) * 12.0 / count;
		found = mix(found, vec4(stone_color(stone) * (1.0 + 0.15 * grit.z), height), smoothstep(0.0, 0.04, rise));
	}
	return found;
}

vec4 rock(vec2 uv) {
	vec3 rough = clouds(uv, vec2(4.0), 8, 0.62);
	vec3 beds = clouds(uv + 0.02 * rough.xy, vec2(3.0, 14.0), 5, 0.75);
	vec4 block = stones(uv + 0.05 * rough.xy, vec2(4.0, 7.0), 1.0);
	vec4 chip = stones(uv + 0.04 * rough.yz, vec2(13.0, 24.0), 1.0);
	float crack = (1.0 - smoothstep(-0.01, 0.06, block.x)) * smoothstep(-0.2, 0.3, rough.z);
	float height = 0.5 + 0.4 * block.y + 0.13 * chip.y + 0.12 * rough.z + 0.08 * beds.x - 0.15 * crack;
	vec3 color = mix(vec3(0.45, 0.44, 0.43), vec3(0.54, 0.48, 0.4), 0.3 * block.w + 0.3 + 0.7 * beds.y);
	vec3 speckle = clouds(uv, vec2(32.0), 4, 0.9);
	color = mix(color, vec3(0.5, 0.52, 0.38), 0.6 * smoothstep(0.35, 0.5, rough.y + 0.4 * speckle.y));
	return vec4(color * (0.55 + 0.7 * height + 0.2 * chip.z + 0.24 * speckle.x) * (1.0 - 0.4 * crack), height);
}

vec4 snow(vec2 uv) {
	float drift = clouds(uv, vec2(4.0, 8.0), 7, 0.55).x;
	return vec4(vec3(0.9, 0.92, 0.96) + 0.04 * drift, 0.5 + 0.4 * drift);
}

vec4 cobbles(vec2 uv) {
	vec3 rough = clouds(uv, vec2(12.0), 6, 0.75);
	vec4 stone = stones(uv + 0.007 * rough.xy, vec2(12.0), 0.75);
	float rise = stone.x - 0.07 - 0.05 * stone.w;
	float dome = sqrt(clamp(rise / 0.3, 0.0, 1.0));
	vec4 top = vec4(stone_color(stone) * (0.8 + 0.3 * dome + 0.17 * rough.z), 0.3 + 0.5 * dome + 0.25 * stone.y + 0.04 * rough.z);
	return mix(earth(uv) * vec4(0.72, 0.74, 0.72, 0.6), top, smoothstep(0.0, 0.04, rise));
}

void fragment() {
	vec2 uv = fract(UV * vec2(2.0, 1.0));
	vec4 found;
	switch (kind) {
		case 0: found = grass(uv); break;
		case 1: found = earth(uv); break;
		case 2: found = scree(uv); break;
		case 3: found = rock(uv); break;
		case 4: found = snow(uv); break;
		default: found = cobbles(uv); break;
	}
	COLOR = vec4(UV.x < 0.5 ? found.rgb : found.aaa, 1.0);
}
