/* ---- explain ---- */
