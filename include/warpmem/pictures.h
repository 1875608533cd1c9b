/* ---- pictures ---- */
