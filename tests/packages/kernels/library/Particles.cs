using global::Gx;

namespace Acme.Gx.System
{
    /// <summary>Passes one header's struct between the kernels of two files.</summary>
    public static class Particles
    {
        /// <summary>Gives 10 × 4 + 2.</summary>
        public static float Weigh(GpuContext gpu)
        {
            using (var left = new LeftStepModule(gpu))
            using (var right = new RightStepModule(gpu))
            using (var particles = gpu?.Allocate<LeftStepModule.Particle>(2))
            {
                var start = new RightStepModule.Particle { id = 1 };
                start.position[2] = 4;
                left.Start = start;
                left.Place(new Grid(1, 2), particles);
                right.Weights.Fill(10);
                var weight = new HostVariable<float>();
                right.RunDispose_2(new Grid(1, 1), particles, 1, weight);
                return weight.Value;
            }
        }
    }
}
