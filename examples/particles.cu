// One step of a simulation, with the particles laid out in two ways. Rank the layouts:
//
//   warpmem sweep examples/particles.cu --kernel step_structs,step_vectors --arg n=1000000 \
//       --arg dt=0.01 --domain n --blocks 256

struct Particle {
    float x, y, z, mass;
    float vx, vy, vz, charge;
};

// Each member is a request of its own, and uses 4 bytes of every 32 that it moves.
__global__ void step_structs(Particle *particles, int n, float dt)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        particles[i].x += particles[i].vx * dt;
        particles[i].y += particles[i].vy * dt;
        particles[i].z += particles[i].vz * dt;
    }
}

// A float4 is aligned to 16 bytes, so it moves in one request, and a warp's lie side by side.
__global__ void step_vectors(float4 *positions, const float4 *velocities, int n, float dt)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float4 p = positions[i];
        float4 v = velocities[i];
        positions[i] = make_float4(p.x + v.x * dt, p.y + v.y * dt, p.z + v.z * dt, p.w);
    }
}
