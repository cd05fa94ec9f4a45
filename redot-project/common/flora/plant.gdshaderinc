// What the demo's plants share: wind, and light that comes through them.
#include "res://addons/quadland/shaders/scatter.gdshaderinc"

// How far the wind pushes a point that is one metre up. The push grows as the square of the height.
uniform float sway = 0.002;
uniform float wind = 1.0;

const vec3 DOWNWIND = vec3(0.8, 0.0, 0.6);

// Where the wind puts a vertex. Gusts run over the ground, and each instance also shivers in its own time.
vec3 blown(vec3 vertex, mat4 model, float own_number, float time) {
	float along = dot(model[3].xyz, DOWNWIND);
	float gust = 0.5 + 0.5 * sin(0.21 * along - 1.7 * time + 1.5 * sin(0.11 * model[3].z));
	float shiver = sin(time * (2.0 + own_number) + 40.0 * own_number + 3.0 * vertex.x);
	return vertex + normalize(DOWNWIND * mat3(model)) * wind * sway * vertex.y * vertex.y * (gust + 0.3 * shiver);
}

// Compatibility wants colours in sRGB.
vec3 shown(vec3 linear, bool is_srgb) {
	return is_srgb ? pow(linear, vec3(1.0 / 2.2)) : linear;
}
