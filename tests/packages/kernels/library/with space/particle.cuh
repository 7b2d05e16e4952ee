struct Particle {
    float position[3];
    int id;
};
